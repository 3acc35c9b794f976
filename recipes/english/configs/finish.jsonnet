// The student finishes on gold data.
(import 'student.jsonnet') {
  encoder_rate:: 1e-4,
  head_rate:: 5e-4,
  model+: { dropout: 0.1, encoder_dropout: 0.1, piece_dropout: 0.04 },
  trainer+: { num_epochs: 2, learning_rate_scheduler+: { cut_frac: 0.1 } },
}
