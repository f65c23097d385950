{# Splits at commas outside brackets and keeps empty items, which hold a ship's place in the list. #}
{% set item = "'((?:\\([^()]*\\)|[^,])*),'" %}

with records as (
    select *, regexp_matches(flag_list, '(?i)^[A-Z]{3}(, ?[A-Z]{3})*$') as has_flag_set
    from {{ source('landing', 'accident_records') }}
    where coalesce(ship_list, flag_list, ship_type_list, described_ship_type) is not null
),

-- Names hold commas too, so try each way to split them and take the first that gives the stated number of ships.
splits as (
    select
        *,
        [
            regexp_extract_all(ship_list || ',', {{ item }}, 1),
            [ship_list],
            regexp_extract_all(ship_list || ',', '(.*?\((?:-|IMO \d+)\)),', 1),
            regexp_extract_all(solas_list || ',', '(.*?): ?[YN]?,', 1)
        ] as ways
    from records
),

named as (
    select
        * exclude (ways),
        if(
            ship_list is null,
            list_resize([ship_list], least(greatest(ship_count, 1), 50)),
            coalesce(list_filter(ways, lambda way: len(way) = ship_count)[1], ways[1])
        ) as ships
    from splits
),

lists as (
    select
        *,
        if(
            len(ships) = 1 and not has_flag_set,
            [flag_list],
            regexp_extract_all(
                regexp_replace(flag_list, '(?i)(Hong Kong|Macao|Taiwan|Faroes),', '\1', 'g') || ',', {{ item }}, 1
            )
        ) as flags,
        if(len(ships) = 1, [ship_type_list], regexp_extract_all(ship_type_list || ',', {{ item }}, 1)) as ship_types
    from named
),

listed as (
    select *, trim(unnest(ships)) as ship, generate_subscripts(ships, 1) as ship_no from lists
),

numbered as (
    select *, nullif(try_cast(regexp_extract(ship, '(?i)\(IMO (\d+) ?\)$', 1) as bigint), 0) as imo from listed
)

select
    delivery,
    "row",
    ship_no::integer as ship_no,
    nullif(trim(regexp_replace(ship, '(?i)"|\((-|IMO \d+ ?)\)$', '', 'g')), '') as name,
    imo,
    nullif(trim(case
        -- The legacy layout gives the set of flags, sorted, and leaves out unknown ones. A lone flag is certain only
        -- for a lone ship, or for one with an IMO number, whose flag GISIS always knows.
        when has_flag_set then if(len(flags) = 1 and (len(ships) = 1 or imo is not null), flags[1], null)
        when len(flags) = len(ships) then flags[ship_no]
    end), '') as flag,
    nullif(trim(if(len(ship_types) = len(ships), ship_types[ship_no], null)), '') as ship_type,
    null::double as gross_tonnage,
    null::varchar as class_society,
    if(not has_flag_set and len(flags) != len(ships), flag_list, null) as unaligned_flags,
    if(len(ship_types) != len(ships), ship_type_list, null) as unaligned_ship_types
from numbered

union all by name

select
    delivery,
    "row",
    0 as ship_no,
    described_ship_type as ship_type,
    described_gross_tonnage as gross_tonnage,
    described_class_society as class_society
from records
where described_ship_type is not null or described_gross_tonnage is not null or described_class_society is not null
