// The second stage, with more of the full text. It has seen all its data before, and so has dropout.
(import 'exemplars.jsonnet') {
  encoder_rate:: 2e-4,
  head_rate:: 1e-3,
  model+: { dropout: 0.15, encoder_dropout: 0.1, piece_dropout: 0.06 },
}
