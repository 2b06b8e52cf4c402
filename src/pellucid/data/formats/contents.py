from pellucid.data.damage import reporting_damage as reporting_damage
