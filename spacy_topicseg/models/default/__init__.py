"""The default model of `topic_segmenter`: a BLSTM over a CNN, word vectors, contrasts and repeats."""
