const { PrismaPg } = require("@prisma/adapter-pg")
const { PrismaClient } = require("@prisma/client")

exports.connect = (connectionString) => new PrismaClient({ adapter: new PrismaPg({ connectionString }) })
