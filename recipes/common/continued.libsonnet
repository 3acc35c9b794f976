// Added to a joint config, this makes it go on from the model in SRL_ARCHIVE_PATH, if one is named.
// That model brings its encoder, its sizes and its labels.
local archive = std.extVar('SRL_ARCHIVE_PATH');

if archive == '' then {} else {
  vocabulary+: { archive: archive },
  model+: { network:: null, initializer: { archive: archive } },
}
