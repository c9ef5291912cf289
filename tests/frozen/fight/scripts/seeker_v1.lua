-- Steers a projectile away from its owner.
return behavior { states = { fly = function(me)
  if me.owner then me:move(me:flee(me.owner)) end
end } }
