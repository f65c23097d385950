{{ config(materialized='ephemeral') }}

with records as (
    select
        delivery,
        "row",
        source,
        regexp_extract(reference, '@\d{4}(-\d\d)*$') as period,  -- which the reader adds to a number that one file uses again
        left(reference, length(reference) - length(period)) as spelling,
        regexp_replace(spelling, '^0*(\d+?)(\.0)?$', '\1') as number,  -- a spreadsheet drops leading zeros
        occurred_on,
        coalesce(year(occurred_on), occurred_year) as year,
        round(nullif(latitude, 0), 1) as latitude,
        regexp_extract(lower(event), '[\pL\pN]+') as event  -- its first word, since wordings vary
    from {{ ref('stg_accidents__records') }}
    inner join {{ ref('stg_deliveries__files') }} using (delivery)
    where layout = 'mapped'
),

numbers as (
    select
        source,
        number,
        arg_max(spelling, (spelling not like '%.0', length(spelling))) as spelling,
        bool_or(period != '') as has_period,
        count(distinct delivery) > 1 as is_repeated,
        count(distinct latitude) > 1 or count(distinct event) > 1 as differs,
        min(year) < max(year) and coalesce(max(occurred_on) - min(occurred_on) > if(differs, 1, 31), true) as spans_years,
        -- If nothing else differs, the same day of the year or a known place shows a corrected year.
        not differs and (count(distinct strftime(occurred_on, '%m-%d')) = 1 or count(latitude) = count(*)) as is_alike
    from records
    group by source, number
),

-- A source starts again each year if most of the numbers that its files repeat are of other accidents.
restarts as (
    select source from numbers where is_repeated group by source having avg((spans_years and not is_alike)::integer) >= 0.5
)

select
    delivery,
    "row",
    numbers.spelling || case
        when period = '' and year is not null and (has_period or spans_years and source in (from restarts)) then '@' || year
        else period
    end as reference
from records
inner join numbers using (source, number)
