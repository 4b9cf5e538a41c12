from tests import stl_builder
from tests.servers import refused

GROUPS = [{"name": "Drive / Gears", "parts": "GEAR*"}, {"name": "Shell", "parts": ["lid [1]", 3]}]


def publish(review, *names, **fields):
    files = [review.agent.rest.upload(stl_builder.box(len(name)), f"{name}.stl") for name in names]
    return review.agent.open(file=files, **fields)


def listed(answer):
    return {"/".join(group["path"]): group["part_ids"] for group in answer.get("groups", [])}


def test_groups_nest_and_follow_names_into_the_next_version(review):
    publish(review, "gear a", "gear bb", "lid [1]", "base", groups=GROUPS)
    assert listed(review.person.scene()) == {"Drive": [], "Drive/Gears": [0, 1], "Shell": [2, 3]}
    assert listed(review.agent.describe(part="base")) == {"Shell": [3]}
    publish(review, "base", "strap")
    assert listed(review.person.scene()) == {"Shell": [0]}
    publish(review, "gear ccc", "strap")
    assert listed(review.person.scene()) == {"Drive": [], "Drive/Gears": [0]}


def test_a_mistyped_part_is_refused_and_publishes_nothing(review):
    publish(review, "base")
    with refused("NOT_FOUND", saying="names are: lid, base"):
        publish(review, "base", "lid", groups=[{"name": "Shell", "parts": ["lod"]}])
    assert len(review.agent.status()["versions"]) == 1


def test_groups_change_without_a_new_version(review):
    publish(review, "base", "lid")
    assert review.agent.open(groups=[{"name": "All", "parts": ["*"]}])["reused"]
    assert listed(review.person.scene()) == {"All": [0, 1]}
    publish(review, "base", "lid", groups=[])
    assert listed(review.person.scene()) == {}
