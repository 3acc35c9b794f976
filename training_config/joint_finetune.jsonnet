// Goes on from a bundled model, an export or a joint_srl archive, on corrected JSON lines.
// They may have new roles and senses. The rates are low, so that the model does not forget.
(import 'joint.jsonnet') {
  local archive = self.archive,

  archive:: std.extVar('SRL_ARCHIVE_PATH'),
  format:: 'srl_jsonl',
  encoder_rate:: 5e-5,
  head_rate:: 4e-4,
  mixing_rate:: self.head_rate,
  frozen:: ['transformer\\.embeddings\\.'],

  // The archive's vocabulary brings its encoder, its sizes and its labels.
  vocabulary+: { archive: archive },
  data_loader+: { batch_sampler+: { max_pieces: 256 } },
  model: { type: 'joint_srl', syntax_weight: 0, initializer: { archive: archive } },
  trainer+: { num_epochs: 5 },
}
