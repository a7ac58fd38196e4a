# The counts of Charig and others (1986). Open surgery does better on each size of stone, and worse on all together.
title: Kidney stones, a case of Simpson's paradox
variables:
  Stone: [small, large]
  Surgery: [open, keyhole]
  Success: [t, f]
conditionals:
  P(Stone=small): 357/700
  P(Surgery=open | Stone): {small: 87/357, large: 263/343}
  P(Success=t | Surgery, Stone):
    open, small: 81/87
    open, large: 192/263
    keyhole, small: 234/270
    keyhole, large: 55/80
words:
  Stone: [the stone's size, stone size, 结石大小, 结石]
  Stone=small: [a small stone, 小结石]
  Stone=large: [a large stone, 大结石]
  Surgery: [the operation, the treatment, 手术方式]
  Surgery=open: [open surgery, 开放手术, 开腹手术]
  Surgery=keyhole: [keyhole surgery, 微创手术, 微创]
  Success: [succeed, successful, 成功]
