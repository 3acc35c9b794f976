"""The deep highway BiLSTM tagger."""
