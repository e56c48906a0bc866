// What the page is given. docs/report.schema.json describes the report; analysis/report/html.c writes the outline, and
// analysis/report/flame.c the graphs.

type Figure = number | null | undefined;
type Words = string | null | undefined;
type Sides = { base: Figure; head: Figure };
type Interval = [Figure, Figure] | null;
type Content = Node | string | false | null | undefined | Content[];

interface Experiment {
  interval?: Interval;
  outcome?: Words;

  forks?: Record<string, number[] | undefined> | null;
}

interface Cause {
  summary?: Words;
  method?: Words;

  line?: Figure;
  commit?: Words;
  hunk?: Words;
  patch?: Words;
  dependency_patch?: Words;
  dependency?: { name: Words; base: Words; head: Words } | null;
  share?: Figure;
  cost?: Figure;
  evidence?: string[];
  fix?: Words;
  proof?: Experiment | null;
}

type Conditions = { steal?: Figure; load?: Figure; memory_available?: Figure };

interface Fork {
  side: string;
  kind: string;
  ns_per_op?: Figure;
  disturbed?: boolean | null;
  record?: { command?: Words; started?: Figure; steal?: Figure; before?: Conditions; after?: Conditions } | null;
}

type Point = [x: number, y: number];
type Named = Sides & { name: string };

interface ScenarioSample {
  throughput: Figure;
  seconds: Figure;
  timeline?: Point[];
  pauses?: Point[];
}

interface Scenario {
  throughput: Sides;
  cpu: Sides;
  failed: Sides;
  paused: Sides;
  latency: Record<"base" | "head", Point[]>;
  samples: Record<"base" | "head", ScenarioSample[]>;
  metrics: { name: string; rate: boolean; base: Point[]; head: Point[] }[];
  waiting: { frames: (Named & { lock: boolean })[]; idle: Named[]; blocked_threads: Sides; idle_threads: Sides } | null;
  memory: { live: Sides; classes: Named[]; sites: Named[]; heap_dumps: string[] } | null;
}

interface Benchmark {
  scenario?: Scenario;
  name: Words;
  mode?: Words;
  suite?: Words;
  tier?: Words;
  verdict: string;
  reason?: Words;
  slowdown?: Figure;
  flagged_slowdown?: Figure;
  host_effect?: object;
  interval?: Interval;
  causes?: Cause[];
  concerns?: Cause[];
  notes?: string[];
  cost_unit?: Words;
  unexplained?: Figure;
  forks?: Fork[];
  experiments?: Experiment[];
}

interface CodeChange {
  name: string;
  change: string;
  size: Sides | null;
  place: string;
  url: Words;
}

interface Findings {
  status?: Words;
  base?: { commit: Words } | null;
  head?: { commit: Words } | null;
  run?: { repository?: Words; pr?: Figure; dirty?: boolean | null; logs?: string[] } | null;
  benchmarks?: Benchmark[];
  heat_maps?: { side: string; recording: string; file: string }[];
  notes?: string[];
  warnings?: string[];
  review?: string[];
}

interface ToldCause {
  standing: string;
  category: string;
  place: string;
  url: Words;
  commit_url: Words;
  proof: string;
  refuted: boolean;
  named: boolean;
}

interface ToldFinding {
  index: number; // in the report's benchmarks, and in the graphs
  label: string;
  verdict: string;
  slowdown: string;
  why: string;
  triage: string;
  profiled: string;
  costs: string;
  samples: string;
  causes: ToldCause[];
  concerns: string[];
  experiments: string[];
}

interface Outline {
  headline: string;
  alerts: string[];
  quoted_log: string;
  spent: string;
  profiles_only: boolean;
  base_url: Words;
  head_url: Words;
  earlier: string[];
  changed: string; // how many methods changed
  changes: CodeChange[]; // those worth listing
  provenance: { label: string; text: string }[];
  findings: ToldFinding[];
}

// Counts are given for each fork: base's, then head's.
interface EventProfile {
  event: string;
  unit: string;
  period: number; // the count that one sample adds
  label?: string; // which all its stacks have
  labels?: EventProfile[]; // the parts with the costliest labels
  label_count?: number;
  base: number[]; // the cost of a count of one, in each fork; none if the profile is compared with nothing
  head: number[];
  nodes: number[][]; // parent, name, percent inlined on base and on head, then counts if stacks end here
  methods: number[][]; // bucket, name, self counts, inclusive counts
  stacks: number;
  pruned_stacks: number;
  pruned_share: Figure;
  whole: number; // the cost of the benchmark's own work
}

interface Graph {
  names: [text: string, isProject: number, source?: string][]; // first the buckets, then the name of pruned frames
  kept: boolean[]; // for each bucket, whether it is the benchmark's own work
  events: EventProfile[];
}

interface Page {
  report: Findings;
  outline: Outline;
  graphs: (Graph | null)[] | null;
}

interface BlockedThread {
  name: Words;
  waits_for: Words;
  held_by: Words;
  at: Words;
}

// orchestrator/profiles/page.c writes it.
interface ProfilePage {
  name: string;
  labels: string[];
  graph: Graph | null;
  warnings: string[];
  targets: { name: string; status: string; message: Words; hint: Words }[] | null;
  windows: {
    count: number;
    from: string;
    to: string;
    targets: string[];
    threads: { target: Words; count: Figure; states?: Record<string, Figure> }[];
    deadlocks: { target: Words; threads?: BlockedThread[] }[];
    notes: { target: Words; text: Words }[];
  } | null;
}
