// The teacher goes on with all the labelled sentences.
(import 'teacher_corpus.jsonnet') + (import '../../common/continued.libsonnet') + {
  encoder_rate:: 7e-5,
  head_rate:: 1.2e-3,
  data_loader+: { batch_sampler+: { max_pieces: 512 } },
}
