-- One row a ship and ten minutes: its last position in them.
select slot_start::date as day, mmsi, slot_start, reported_at, latitude, longitude, speed, course, cell_y, cell_x
from legs
where ends_slot
