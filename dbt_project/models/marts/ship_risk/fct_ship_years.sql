{{ config(tags=['ship_risk']) }}

with involved as (
    select ships.imo, accident_id, occurred_year, occurred_on, accident_type, severity,
        {% for name in ['total_loss', 'loss_of_life', 'injury', 'pollution'] -%}
        {{ name }} = 'yes' as {{ name }},
        {% endfor -%}
        count(*) over (partition by accident_id) as ships
    from {{ ref('fct_accident_ships') }} as ships
    inner join {{ ref('fct_accidents') }} using (accident_id)
    where occurred_year is not null
    qualify ships.imo is not null
),

reported as (
    select accident_id, {{ columns_from_values({'consequences': 'varchar'}) }}
    from {{ ref('fct_accident_values') }}
    where ship_no = 0 and field = 'consequences'
    group by accident_id
),

accidents as (
    select
        involved.*,
        consequences ilike '%remains fit%' as remains_fit,
        consequences ilike '%unfit%' as rendered_unfit
    from involved
    left join reported using (accident_id)
),

-- "No accident" can be said only of a year that has ended and that the exports cover. A few strays are not cover.
covered_years as (
    select distinct make_date(occurred_year, 1, 1) as starts_on
    from (select occurred_year, count(*) over (partition by occurred_year) as in_year from involved)
    qualify in_year >= median(in_year) over () / 4
        and occurred_year < (select year(max(released) + 1) from {{ ref('stg_deliveries__files') }} where kind = 'accidents')
),

inspections as (
    select * from {{ ref('stg_inspections__records') }} where is_current
),

-- A register of the ships that had accidents, such as `highsea missing` asks for, would give the outcome away.
-- So would a list of dismantled ships.
entries as (
    select
        *,
        source not in ('eu_mrv', 'equasis', 'imo_mmsi') as lists_fleet
    from {{ ref('stg_ships__register') }}
    where imo is not null and source != 'dismantled'
    qualify avg((imo in (select imo from involved))::integer) over (partition by delivery) < 0.9
),

latest as (
    select coalesce(
        greatest(
            (select max(inspected_on) + 1 from inspections),
            (select make_date(max(reporting_year) + 1, 1, 1) from entries)
        ),
        (select (max(starts_on) + interval 1 year)::date from covered_years)
    ) as starts_on
),

periods as (
    select starts_on, bool_or(is_covered) as is_covered, bool_or(not is_covered) as is_latest
    from (select starts_on, true as is_covered from covered_years union all select starts_on, false from latest)
    group by starts_on
),

-- Known to be in service before the period starts. Having an accident never puts a ship in the fleet.
fleet as (
    select imo, starts_on from entries inner join periods on reporting_year = year(starts_on) - 1
    union
    select imo, starts_on
    from inspections
    inner join periods on inspected_on < starts_on and inspected_on >= starts_on - interval 3 year
    union
    select imo, starts_on
    from entries
    inner join periods on starts_on between coalesce(valid_from, starts_on) and coalesce(valid_to + is_latest::integer, starts_on)
    where lists_fleet and reporting_year is null and coalesce(year_built < year(starts_on), true)
),

losses as (
    select imo, min(lost_on) as lost_on
    from (
        -- A report does not say which of several ships was lost.
        select imo, coalesce(occurred_on, make_date(occurred_year, 12, 31)) as lost_on from accidents where total_loss and ships = 1
        union all
        select imo, coalesce(valid_to, released) from {{ ref('stg_ships__register') }} where source = 'dismantled'
    )
    group by imo
),

particulars as (
    select
        fleet.imo,
        starts_on,
        {% for field in ['ship_type', 'gross_tonnage', 'year_built', 'flag', 'class_society', 'class_words'] -%}
        arg_max({{ field }}, precedence + if(starts_on > valid_to, 0, 1 << 30))
        {%- if field in ['flag', 'class_society', 'class_words'] %}
            -- These change. A later list may give them only to a forecast, which is neither learnt from nor tested.
            filter (known_from <= starts_on or not is_covered)
        {%- endif %} as {{ field }},
        {% endfor -%}
    from fleet
    inner join periods using (starts_on)
    left join entries on fleet.imo = entries.imo and coalesce(reporting_year < year(starts_on), valid_from <= starts_on, true)
    group by all
),

findings as (
    select
        imo,
        starts_on,
        count(distinct inspected_on) as inspections,
        bool_or(detained) as detained,
        {% for prefix, name in deficiency_categories().items() -%}
        -- Unknown, unless it was found, if an inspection's deficiencies were only counted.
        bool_or(contains(categories, '{{ prefix }}')) or if(count(categories) < count(*), null, false) as deficiency_{{ name }},
        {% endfor -%}
    from inspections
    inner join periods on inspected_on < starts_on and inspected_on >= starts_on - interval 1 year
    group by all
),

worst_accidents as (
    select *, make_date(occurred_year, 1, 1) as starts_on
    from accidents
    qualify row_number() over (
        partition by imo, occurred_year
        order by list_position(['very_serious', 'serious', 'less_serious'], severity) nulls last, occurred_on, accident_id
    ) = 1
)

select
    imo,
    starts_on,
    is_latest,
    ship_type,
    {{ is_open_register('particulars.flag', 'starts_on') }} as open_flag,
    year(starts_on) - coalesce(particulars.year_built, if(estimates.year_built <= year(starts_on), estimates.year_built, null)) as ship_age,
    class_society not in ('non_iacs', 'unclassed') and not {{ outside_iacs('class_words', 'starts_on') }} as iacs_class,
    gross_tonnage,
    coalesce(findings.inspections, 0) as inspections,
    findings.* exclude (imo, starts_on, inspections),
    if(is_covered, accident_id is not null, null) as accident,
    accident_id,
    accident_type as cause,
    severity,
    total_loss,
    loss_of_life,
    injury,
    pollution,
    remains_fit,
    rendered_unfit
from particulars
inner join periods using (starts_on)
left join {{ ref('int_ship_year_estimates') }} as estimates using (imo)
left join losses using (imo)
left join findings using (imo, starts_on)
left join (from worst_accidents semi join covered_years using (starts_on)) as worst using (imo, starts_on)
where lost_on is null or lost_on >= starts_on
