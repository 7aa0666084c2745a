"""The models of `coherence_scorer`, after Wang, Li, Lv and Wang (EMNLP 2017)."""
