from playwright.sync_api import expect

from tests.browser.inbox import next_submission
from tests.gltf_builder import GltfBuilder
from tests.stl_builder import box


def drop(tab, folder, files):
    """Drags real files from the disk onto the window."""
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_bytes(data)
    paths = sorted({str(folder / name.split("/")[0]) for name in files})
    session = tab.page.context.new_cdp_session(tab.page)
    for step in ("dragEnter", "dragOver", "drop"):
        dragged = {"items": [], "files": paths, "dragOperationsMask": 1}
        session.send("Input.dispatchDragEvent", {"type": step, "x": 500, "y": 300, "data": dragged})


def test_dropped_files_become_one_version_whose_marks_name_their_file(tab, review, tmp_path):
    builder = GltfBuilder()
    builder.node("lid", mesh=builder.box(0.02))
    files = {"base.stl": box(8), "lid/lid.gltf": builder.gltf("data/lid.bin"), "lid/data/lid.bin": builder.binary}
    drop(tab, tmp_path, files | {"lid/._lid.gltf": b"litter"})
    tab.showing("v2").part_action("base.stl", "Hide")
    tab.press("f")
    clicked = tab.pin("on the lid")
    assert abs(tab.pixel_of("A")[0] - clicked[0]) < 1
    tab.send.click()
    [mark] = next_submission(review)["marks"]
    assert mark["file"].endswith("lid.gltf")
    assert abs(max(map(abs, mark["point"])) - 0.01) < 1e-6


def test_a_dropped_file_that_is_no_model_is_explained(tab, review, tmp_path):
    tab.tolerated.append("status of 422")
    drop(tab, tmp_path, {"page.stl": b"<!doctype html><html><body>Sign in</body></html>"})
    expect(tab.page.get_by_role("alert")).to_contain_text("page.stl")
    assert len(review.agent.status()["versions"]) == 1


def test_an_upload_shows_progress_and_can_be_cancelled(tab, review, tmp_path):
    session = tab.page.context.new_cdp_session(tab.page)
    session.send("Network.enable")
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 10_000}
    session.send("Network.emulateNetworkConditions", slow)
    drop(tab, tmp_path, {"slow.stl": box(8) + bytes(1_000_000)})
    progress = tab.page.get_by_role("progressbar", name="Uploading slow.stl")
    expect(progress).to_be_visible()
    tab.button("Cancel").click()
    expect(progress).to_be_hidden()
    expect(tab.page.get_by_role("alert")).to_have_count(0)
    assert len(review.agent.status()["versions"]) == 1
