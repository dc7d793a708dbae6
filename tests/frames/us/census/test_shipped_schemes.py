from poststrat.layout import CONFIG_DIR
from poststrat.surveys.recipe import load_recipe


def test_the_anes_size_codes_fall_in_the_anes_strata():
    block = load_recipe(CONFIG_DIR / "surveys/anes_1980.yaml").stratum
    strata = block.strata("anes")
    found = {str(codes): stratum for stratum, codes in strata}
    assert (found["11"], found["30"], found["51"]) == ("city", "town_10k", "town")
    assert set(found.values()) == {"city", "town_10k", "town", "rural"}
