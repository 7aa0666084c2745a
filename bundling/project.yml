title: The bundled weights of spacy-topicseg
description: Rebuild the files in spacy_topicseg/bundled. It needs the extras `corpora` and `transformers`. docs/models.md is the guide.

vars:
  public: assets/public  # the public corpora, as archives or folders
  start: 94a70a6  # the commit of release 0.1.1

directories: [corpus, training]

# The origins of the bundled model's corpora, at the commits that it was trained from. docs/sources.md has the licences.
assets:
  - {dest: assets/public/enwiki2014.tar.gz, extra: true, url: "https://codeload.github.com/ZhouYii/PatchedDistro/tar.gz/6433a90"}
  - {dest: assets/public/enwiki2015.tar.gz, extra: true, url: "https://codeload.github.com/jason-feng/wikiVisual/tar.gz/1c0fac9"}
  - {dest: assets/public/enwiki_vital.tar.gz, extra: true, url: "https://codeload.github.com/csupika/F21DL-Machine-Learning-Portfolio/tar.gz/ce13cbe"}
  - {dest: assets/public/enwiki2008_html.tar.gz, extra: true, url: "https://codeload.github.com/jsonyeung/cmpt456-lucene-p1/tar.gz/17fb68f"}
  - {dest: assets/public/elife.tar.gz, extra: true, url: "https://codeload.github.com/elifesciences/elife-articles/tar.gz/6c97171"}
  - {dest: assets/public/openstax-1.tar.gz, extra: true, url: "https://codeload.github.com/openstax/osbooks-introduction-business/tar.gz/5e0ba31"}
  - {dest: assets/public/openstax-2.tar.gz, extra: true, url: "https://codeload.github.com/openstax/osbooks-introduction-philosophy/tar.gz/d7bd4f0"}
  - {dest: assets/public/openstax-3.tar.gz, extra: true, url: "https://codeload.github.com/openstax/osbooks-psychology/tar.gz/398f508"}
  - {dest: assets/public/kubernetes.tar.gz, extra: true, url: "https://codeload.github.com/chenrui333/website/tar.gz/4722709"}
  - {dest: assets/public/blog_18f.tar.gz, extra: true, url: "https://codeload.github.com/18F/18f.gsa.gov/tar.gz/0a55c75"}
  - {dest: assets/public/qmsum.tar.gz, extra: true, url: "https://codeload.github.com/Yale-LILY/QMSum/tar.gz/83d7768"}
  - {dest: assets/public/tiage.tar.gz, extra: true, url: "https://codeload.github.com/lxing532/Dialogue-Topic-Segmenter/tar.gz/6e93de6"}
  - {dest: assets/public/lctt.tar.gz, extra: true, url: "https://codeload.github.com/LCTT/TranslateProject/tar.gz/49483607"}
  - {dest: assets/public/mdn_zh.tar.gz, extra: true, url: "https://codeload.github.com/mdn/translated-content-rendered/tar.gz/c6abcb9d"}
  - {dest: assets/public/taiwan_md.tar.gz, extra: true, url: "https://codeload.github.com/frank890417/taiwan-md/tar.gz/5459d7f6"}
  - {dest: assets/public/oiwiki.tar.gz, extra: true, url: "https://codeload.github.com/OI-wiki/OI-wiki/tar.gz/76fa67c1"}
  - {dest: assets/public/howtocook.tar.gz, extra: true, url: "https://codeload.github.com/Anduin2017/HowToCook/tar.gz/cbeb5367"}
  - {dest: assets/public/laws.tar.gz, extra: true, url: "https://codeload.github.com/LawRefBook/Laws/tar.gz/2f4c5c2"}
  - {dest: assets/public/vcsum.tar.gz, extra: true, url: "https://codeload.github.com/hahahawu/VCSum/tar.gz/8e51d72"}

workflows:
  segmenter: [public-corpus, blocks-corpus, listed-corpus, start, further-languages, train-long, train-short, train-regularised, bundle-multilingual]
  coherence: [public-corpus, blocks-corpus, bundle-multilingual-coherence]
  titles: [public-corpus, blocks-corpus, listed-corpus, bundle-chinese-words, bundle-stop-words, bundle-tagger, bundle-ranker, bundle-aligner]

commands:
  - name: public-corpus
    help: Turn the public corpora into training data and development sets
    script:
      - python -m spacy_topicseg.cli.project scripts.corpora "${vars.public}" corpus/public
      - python -m scripts.dev_sets corpus/public assets/chats
    deps: ["${vars.public}", assets/chats]
    outputs: [corpus/public]

  - name: blocks-corpus
    help: The same for the corpora under spoken/ and written/, with the sets of left-out sources
    script:
      - python -m spacy_topicseg.cli.project scripts.corpora "${vars.public}" corpus/blocks --blocks
      - python -m scripts.dev_sets corpus/public assets/chats --blocks corpus/blocks
    deps: ["${vars.public}", corpus/public]
    outputs: [corpus/blocks]

  - name: listed-corpus
    help: The same for the repositories in assets/articles.toml and assets/transcripts, which it downloads
    script:
      - python -m spacy_topicseg.cli.project scripts.articles "${vars.public}" corpus/listed
      - python -m spacy_topicseg.cli.project scripts.transcripts "${vars.public}" corpus/listed
      - python -m scripts.left_out corpus/left_out corpus/blocks/dev corpus/blocks/train corpus/listed
    deps: [assets/articles.toml, assets/transcripts, corpus/blocks]
    outputs: [corpus/listed, corpus/left_out]

  - name: start
    help: Take the word table of ten languages, and the network that training starts from, out of release 0.1.1
    script:
      - git -C .. archive --output bundling/training/start.tar ${vars.start}:spacy_topicseg/bundled
      - python -m tarfile --extract training/start.tar training/start
    outputs: [training/start]

  - name: distil-multilingual
    help: Distil the word table of ten languages anew. Every network must then be trained from scratch
    script:
      - python -m scripts.multilingual_vectors training/start/multilingual_vectors.safetensors corpus/public/train corpus/blocks/train
    deps: [corpus/public/train, corpus/blocks/train]

  - name: further-languages
    help: Add the rows of further languages to that table
    script:
      - >-
        python -m scripts.further_vectors training/start/multilingual_vectors.safetensors
        ../spacy_topicseg/bundled/multilingual_vectors.safetensors corpus/blocks/train
    deps: [training/start, corpus/blocks/train]
    outputs: [../spacy_topicseg/bundled/multilingual_vectors.safetensors]

  - name: train-long
    help: Train CnnBlstm.v2. Like the next two steps, it goes on from its checkpoint if it was stopped
    script:
      - >-
        python -m scripts.pretrain configs/multilingual_bundled.toml training/long.safetensors
        corpus/public/train corpus/blocks/train corpus/listed --start training/start/multilingual_segmenter.safetensors
    deps: [corpus/public, corpus/blocks, corpus/listed, configs/multilingual_bundled.toml, ../spacy_topicseg/bundled/multilingual_vectors.safetensors]
    outputs: [training/long.safetensors]

  - name: train-short
    help: Train it for fewer steps
    script:
      - >-
        python -m scripts.pretrain configs/multilingual_bundled.toml training/short.safetensors --variant short
        corpus/public/train corpus/blocks/train corpus/listed --start training/start/multilingual_segmenter.safetensors
    deps: [corpus/public, corpus/blocks, corpus/listed, configs/multilingual_bundled.toml, ../spacy_topicseg/bundled/multilingual_vectors.safetensors]
    outputs: [training/short.safetensors]

  - name: train-regularised
    help: Train it for fewer steps, with more dropout and weight decay
    script:
      - >-
        python -m scripts.pretrain configs/multilingual_bundled.toml training/regularised.safetensors --variant regularised
        corpus/public/train corpus/blocks/train corpus/listed --start training/start/multilingual_segmenter.safetensors
    deps: [corpus/public, corpus/blocks, corpus/listed, configs/multilingual_bundled.toml, ../spacy_topicseg/bundled/multilingual_vectors.safetensors]
    outputs: [training/regularised.safetensors]

  - name: bundle-multilingual
    help: Average those weights with the ones that they started from, and choose the rule
    script:
      - >-
        python -m scripts.average training/multilingual.safetensors training/long.safetensors training/short.safetensors
        training/regularised.safetensors training/start/multilingual_segmenter.safetensors
      - python -m scripts.choose_rule training/multilingual.safetensors corpus/left_out corpus/public/dev_sets
    deps: [training/long.safetensors, training/short.safetensors, training/regularised.safetensors]
    outputs: [../spacy_topicseg/bundled/multilingual_segmenter.safetensors]

  - name: bundle-multilingual-coherence
    help: Train the bundled weights of ContextCoherence.v2, and choose its rule
    script:
      - python -m spacy train configs/multilingual_coherence.cfg --output training/multilingual_coherence
      - python -m scripts.coherence_rule training/multilingual_coherence/model-last corpus/blocks/left_out_sets
    deps: [corpus/public, corpus/blocks, configs/multilingual_coherence.cfg, ../spacy_topicseg/bundled/multilingual_vectors.safetensors]
    outputs: [../spacy_topicseg/bundled/multilingual_coherence.safetensors]

  - name: bundle-chinese-words
    help: Turn jieba's dictionary into arrays
    script:
      - python -m scripts.chinese_words
    outputs: [../spacy_topicseg/bundled/chinese_words.safetensors]

  - name: bundle-stop-words
    help: Hash the stop words of titles
    script:
      - python -m scripts.titles.stop_words
    deps: [assets/stop_words]
    outputs: [../spacy_topicseg/bundled/title_stop_words.safetensors]

  - name: bundle-tagger
    help: Model-label text with parts of speech, and train the tagger of titles on it
    script:
      - python -m scripts.titles.label corpus/tags corpus/public/train corpus/blocks/train
      - python -m scripts.titles.tagger corpus/tags
    deps: [corpus/public, corpus/blocks]
    outputs: [../spacy_topicseg/bundled/title_tagger.safetensors]

  - name: bundle-ranker
    help: Train the ranker of titles on the authors' headings, and on model-labelled chapters
    script:
      - python -m scripts.titles.ranker corpus/public/train corpus/blocks/train corpus/listed
    deps:
      - corpus/public
      - corpus/blocks
      - corpus/listed
      - ../spacy_topicseg/bundled/title_stop_words.safetensors
      - ../spacy_topicseg/bundled/title_tagger.safetensors
    outputs: [../spacy_topicseg/bundled/title_ranker.safetensors]

  - name: bundle-aligner
    help: Fit the weights that align an outline
    script:
      - python -m scripts.titles.aligner corpus/blocks/dev
    deps: [corpus/blocks]
    outputs: [../spacy_topicseg/bundled/outline_aligner.safetensors]
