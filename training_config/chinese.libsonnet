// For a Chinese model of words. JSON lines, as from `srl corpus zh`, may have each character as a
// word, and are segmented. Any other file is Universal Propositions.
{
  local config = self,
  local is_json = std.length(std.findSubstr('.jsonl', std.extVar('SRL_TRAIN_DATA_PATH'))) > 0,

  format:: if is_json then 'srl_jsonl' else 'conllu_srl',
  reader+: if config.format == 'srl_jsonl' then { segment: true } else {},
}
