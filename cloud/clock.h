// The time by which a run's deadlines, durations and journal go.
#pragma once

// Unix seconds, as this machine had them at the first call. From there the time runs evenly: it goes on during a
// suspend, as a server's bill does, and setting the machine's clock does not move it. Safe from any thread.
//
// The machine's clock may be hours off, so a time that another machine will read is never taken from here alone.
// http_client_time gives a service's time.
double clock_now(void);
