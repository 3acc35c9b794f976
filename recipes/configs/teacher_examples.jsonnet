// The teacher's stage 1: EWT three times, with PropBank's examples of the rolesets that are rare there.
(import 'teacher_gold.jsonnet') {
  encoder_rate:: 6e-5,
  head_rate:: 1.5e-3,
  frozen:: ['transformer\\.embeddings\\.', 'transformer\\..*layers?\\.[0-5]\\.'],
  data_loader+: { batch_sampler+: { max_pieces: 768 } },
  model+: { initializer:: null },
  trainer+: { num_epochs: 1 },
}
