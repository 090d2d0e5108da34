"""A book built with no address: its downloads from the disk, and its 404 page on a host."""

from functools import partial
from http.server import SimpleHTTPRequestHandler

from built import SITE, host, parsed
from playwright.sync_api import expect


def test_each_button_saves_its_file_from_the_disk(visit):
    page = visit("lessons/kernels/plot_wae_kernel.html")
    for label, name in {
        "Script (.py)": "plot_wae_kernel.py",
        "Notebook (.ipynb)": "plot_wae_kernel.ipynb",
        "All lessons (.zip)": "covary-lessons.zip",
    }.items():
        with page.expect_download() as saved:
            page.get_by_role("link", name=label).click()
        assert saved.value.suggested_filename == name
        assert saved.value.path().read_bytes() == (SITE / "downloads" / name).read_bytes()


class With404(SimpleHTTPRequestHandler):
    """Serves the book's own page for whatever is missing, as GitHub Pages does."""

    def send_error(self, code, *details):
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write((SITE / "404.html").read_bytes())


def test_the_404_page_leads_home_from_any_depth(chromium):
    with chromium.new_page() as page:
        for folder, below in [(SITE, ""), (SITE.parent, f"{SITE.name}/")]:
            with host(partial(With404, directory=folder)) as root:
                page.goto(f"{root}{below}lessons/no/such/page.html")
                home = page.get_by_role("link", name="the front page")
                # A book built for an address keeps to it.
                built = parsed(SITE / "404.html").a["href"]
                wanted = built if built.startswith("http") else f"{root}{below}index.html"
                expect(home).to_have_attribute("href", wanted, timeout=30_000)
