"""The BLSTM over a CNN with mined cues, as published by Wang, Li, Xiao and Lyu (NLPCC 2016)."""
