// The Chinese student finishes on the labelled sentences, and its scores are calibrated.
(import 'zh_teacher_everyday.jsonnet') {
  encoder_rate:: 3e-5,
  head_rate:: 1.5e-4,
  mixing_rate:: self.head_rate,
  frozen:: ['transformer\\.embeddings\\.'],
  data_loader+: { batch_sampler+: { max_pieces: 768 } },
  model+: { syntax_weight: 0 },
  trainer+: { num_epochs: 1, callbacks: ['calibrate'] },
}
