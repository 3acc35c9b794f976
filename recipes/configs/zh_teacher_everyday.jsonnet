// The Chinese teacher's stage 2: the corpus and the model-written sentences.
(import 'zh_teacher_corpus.jsonnet') {
  local archive = std.extVar('SRL_ARCHIVE_PATH'),

  encoder_rate:: 7e-5,
  head_rate:: 1.2e-3,
  vocabulary+: { archive: archive },
  data_loader+: { batch_sampler+: { max_pieces: 512 } },
  model+: { network:: null, initializer: { archive: archive } },
  trainer+: { num_epochs: 2 },
}
