{% set ais_margin_days = 180 %}
{% set always = "date '0001-01-01'", "date '9999-12-30'" %}

with heard as (
    select mmsi, {{ valid_imo('imo') }} as imo, first_seen, last_seen
    from {{ ref('stg_ais__identities') }}
    where {{ valid_imo('imo') }} is not null and {{ valid_mmsi('mmsi') }} is not null
),

listed as (
    select mmsi, imo, source, is_dated, valid_from, valid_to
    from {{ ref('stg_ships__register') }}
    where mmsi is not null and imo is not null
),

-- An MMSI that was ever seen on two ships, or that a register dates, says nothing without a date.
timeless as (
    select mmsi
    from (select mmsi, imo, is_dated from listed union all select mmsi, imo, false from heard)
    group by mmsi
    having count(distinct imo) = 1 and not bool_or(is_dated)
),

-- Where claims overlap, the lower tier wins.
claims (mmsi, imo, source, tier, valid_from, valid_to) as (
    select mmsi, imo, source, 1, coalesce(valid_from, {{ always[0] }}), coalesce(valid_to, {{ always[1] }})
    from listed where is_dated
    union all
    select mmsi, imo, 'ais', 1, first_seen, last_seen from heard
    union all
    select mmsi, imo, 'ais', 2, first_seen - {{ ais_margin_days }}, last_seen + {{ ais_margin_days }} from heard
    union all
    select mmsi, imo, source, 3, {{ always | join(', ') }} from listed semi join timeless using (mmsi)
),

spans as (
    select mmsi, day as valid_from, lead(day) over (partition by mmsi order by day) - 1 as valid_to
    from (select mmsi, valid_from as day from claims union select mmsi, valid_to + 1 from claims)
),

strongest as (
    select spans.*, claims.imo, claims.source, claims.tier
    from spans
    inner join claims on spans.mmsi = claims.mmsi and spans.valid_from between claims.valid_from and claims.valid_to
    qualify claims.tier = min(claims.tier) over (partition by spans.mmsi, spans.valid_from)
)

select mmsi, min(imo) as imo, valid_from, valid_to, min(source) as source, min(tier) < 3 as is_dated
from strongest
group by mmsi, valid_from, valid_to
having count(distinct imo) = 1
