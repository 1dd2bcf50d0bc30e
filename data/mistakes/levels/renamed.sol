rrD
