-- An empty scenario, with which nadir-bench measures the program's start-up time. It is not a test.

require("nadir.test").scenario("nothing", function() end)
