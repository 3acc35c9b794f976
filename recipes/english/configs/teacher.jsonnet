// The teacher's second stage, on all the labels. Its senses are counted afresh.
(import 'role_teacher.jsonnet') {
  local archive = std.extVar('SRL_ARCHIVE_PATH'),

  encoder_rate:: 8e-5,
  head_rate:: 1.2e-3,
  frozen:: ['transformer\\.embeddings\\.', 'transformer\\..*layers?\\.[0-3]\\.'],
  vocabulary+: { sense_counts: '' },
  model+: {
    network: { archive: archive },
    initializer: { archive: archive },
    dropout: 0.1,
    piece_dropout: 0.03,
  },
}
