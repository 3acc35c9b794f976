// The teacher's stage 2: EWT alone.
(import '../../training_config/joint_large.jsonnet') {
  format:: 'srl_jsonl',
  vocabulary+: { lexicon: std.extVar('SRL_LEXICON_PATH'), language: 'en' },
  model+: { initializer: { archive: std.extVar('SRL_ARCHIVE_PATH') } },
}
