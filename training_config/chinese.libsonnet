// The reader of a Chinese model of words. JSON lines, as from `srl corpus zh`, may have each
// character as a word, and are segmented. Any other file is Universal Propositions.
if std.length(std.findSubstr('.jsonl', std.extVar('SRL_TRAIN_DATA_PATH'))) > 0
then { type: 'srl_jsonl', segment: true }
else { type: 'conllu_srl' }
