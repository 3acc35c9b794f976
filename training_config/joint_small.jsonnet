// The joint model on the lower half of MiniLM, for a laptop. Any other encoder is kept whole.
local minilm = 'sentence-transformers/all-MiniLM-L12-v2';

(import 'joint.jsonnet') {
  local config = self,

  encoder:: minilm,
  encoder_rate:: 4e-4,
  head_rate:: 2e-3,
  frozen:: ['word_embeddings'],
  model+: {
    network+: {
      [if config.encoder == minilm then 'encoder_layers']: 6,
      hidden_size: 192,
      spans: true,
      num_layers: 1,
    },
    dropout: 0.15,
    piece_dropout: 0.06,
  },
  trainer+: { num_epochs: 14 },
}
