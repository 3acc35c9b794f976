// What all the stages of the English model share.
{
  format:: 'srl_jsonl',
  lexicon:: std.extVar('SRL_LEXICON_PATH'),
  vocabulary+: { language: 'en' },
  // Calibration is a stage of its own.
  trainer+: { callbacks: [] },
}
