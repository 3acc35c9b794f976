// Keeps a page's filters in its address, so that they agree with its list after Back or a reload.
// The controls need autocomplete="off", or the browser would restore them by itself.
function keepInAddress(controls, apply) {
  function read() {
    const values = new URLSearchParams(location.hash.slice(1));
    for (const control of controls) {
      control.value = values.get(control.id) ?? "";
      if (control.selectedIndex < 0) control.value = "";
    }
    apply();
  }

  function write() {
    apply();
    const chosen = controls.filter((control) => control.value);
    const values = new URLSearchParams(chosen.map((control) => [control.id, control.value]));
    history.replaceState(null, "", `#${values}`);
  }

  for (const control of controls) control.addEventListener("input", write);
  addEventListener("popstate", read);
  // Someone may have typed while a long page was loading.
  if (controls.some((control) => control.value)) write();
  else read();
}
