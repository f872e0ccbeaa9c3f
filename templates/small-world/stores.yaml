# An offer is an item at its value, or [item, price, stock, restockTicks].
- id: bakery
  name: Bakery
  items: [oatcake, cudgel, [quilted_coat, 60, 2, 100]]
