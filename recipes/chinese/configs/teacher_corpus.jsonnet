// The teacher starts on the corpus, with the words and trees of its treebanks.
(import '../../../training_config/joint_zh.jsonnet') {
  trainer+: { num_epochs: 2, callbacks: [] },
}
