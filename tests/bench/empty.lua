-- nadir-bench times this; it is no test.

require("nadir.test").scenario("nothing", function() end)
