def test_corrections_outrank_the_sources_and_reach_what_is_derived(accident, rows):
    assert accident("C40", "severity, longitude, sea_area, fatigue") == ("very_serious", -30, "north_atlantic", "cited")
    assert rows("select old, new, rule from corrections where record = 'C40' and field = 'severity'") == [
        ("less_serious", "very_serious", "analyst: the report says so")
    ]


def test_an_empty_value_stays_unknown_although_the_position_would_fill_it(accident):
    assert accident("C40", "waters") == (None,)


def test_a_correction_goes_to_the_named_ship_or_else_the_subject(rows):
    ships = rows("select name, gross_tonnage from fct_accident_ships where accident_id = 'gisis:C40'")
    assert ships == [("WREN", 15), ("ALBA", 3000)]


def test_the_analyst_joins_and_parts_references(accident):
    assert accident("C43", "reference, ship_name, flag, ship_type") == ("C42", "ONE", "MLT", None)
    assert accident("C45", "reference") == ("C45",)


def test_a_line_that_names_nothing_is_shown(rows):
    unapplied = rows("select value from fct_unknown_values where field = 'corrections.csv'")
    assert unapplied == [("row 11 is not applied: C999, severity, serious",)]


def test_the_homes_vocabularies_extend_and_outrank_the_shipped_ones(accident):
    assert accident("C14", "ship_type, accident_type, waters") == ("cargo", "damage", "port")


def test_trace_leads_from_delivered_rows_to_final_values(cli, fused_home):
    traced = cli("trace", "c1", "--home", fused_home.root, "--json").json
    assert [record["file_name"] for record in traced["records"]] == ["old.csv", "new.csv"]
    assert traced["records"][0]["delivered"]["GrossTonnage1"] == "11.662"
    values = {value["field"]: (value["value"], value["released"]) for value in traced["values"]}
    assert (values["severity"], values["ship_type"]) == (("serious", "2025-01-01"), ("tanker", "2021-01-01"))
    assert "the point marks thousands" in cli("trace", "C1", "--home", fused_home.root).out


def test_trace_explains_merged_rejected_and_unknown_references(cli, fused_home):
    def trace(reference):
        return cli("trace", reference, "--home", fused_home.root)

    assert "Merged with office:same: same ship number within a day" in trace("office:same").out
    assert "May be the same as office:far" in trace("C31").out
    assert "rejected: excluded by the analyst: an exercise" in trace("C41").out
    unknown = trace("C1' or '1'='1")
    assert unknown.code == 2
    assert "No accident has the reference" in unknown.err
