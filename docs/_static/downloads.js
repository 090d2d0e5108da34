// From file://, a browser shows a script or a notebook instead of saving it, and a page may
// read a file only as a script. So the build writes each as a script too, which is saved here.

/** @param {HTMLAnchorElement} link */
function saveFromDisk(link) {
  const script = document.createElement("script");
  script.src = `${link.href}.js`;
  script.onload = () => {
    const copy = document.createElement("a");
    const type = "application/octet-stream";
    copy.href = URL.createObjectURL(new Blob([script.dataset.text ?? ""], { type }));
    copy.download = link.pathname.split("/").at(-1) ?? "";
    copy.click();
    script.remove();
  };
  document.head.append(script);
}

if (location.protocol === "file:") {
  for (const link of document.querySelectorAll("a")) {
    if (!link.hasAttribute("download") || !/\.(py|ipynb)$/.test(link.pathname)) continue;
    link.addEventListener("click", (event) => {
      event.preventDefault();
      saveFromDisk(link);
    });
  }
}
