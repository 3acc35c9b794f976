// The joint model on MiniLM, for a laptop.
(import 'joint.jsonnet') {
  encoder:: 'sentence-transformers/all-MiniLM-L6-v2',
  encoder_rate:: 4e-4,
  head_rate:: 2e-3,
  frozen:: ['word_embeddings'],
  model+: {
    network+: { hidden_size: 192, spans: true, num_layers: 1 },
    dropout: 0.15,
    piece_dropout: 0.06,
  },
  trainer+: { num_epochs: 14 },
}
