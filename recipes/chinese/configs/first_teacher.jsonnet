// The teacher starts on the corpora, with the words and trees of their treebanks.
(import '../../../training_config/joint_zh.jsonnet') {
  data_loader+: { batch_sampler+: { max_pieces: 640 } },
  trainer+: { num_epochs: 2, callbacks: [] },
}
