/** Something that only some releases of ansible-core do. */
export type Difference = {
	readonly area:
		'stop rules' | 'handlers' | 'roles and includes' | 'tasks' | 'syntax' | 'templating';
	/** The first release that does it. Without this, all the early ones do. */
	readonly from?: string;
	/** The first release that no longer does it. Without this, the latest still does. */
	readonly before?: string;
	/** What those releases do, as a sentence for the manual. */
	readonly says: string;
};

/**
 * Everything that differs between releases. Code asks `release.has(name)`, and compares no versions
 * itself. The table in docs/releases.md is made from this one.
 */
export const differences = {
	fatalSparesRecovery: {
		area: 'stop rules',
		before: '2.17',
		says:
			'`any_errors_fatal` and `run_once` pass over a failure while the host has an `always` ' +
			'or a `rescue` of that block left, so the rollout goes on. When they do act, the ' +
			'batch ends at once, with no `rescue`, `always` or forced handler.',
	},
	endHostKeepsFailure: {
		area: 'stop rules',
		before: '2.18',
		says: 'A host that `end_host` ends in a `rescue` stays failed.',
	},
	flushesAlways: {
		area: 'handlers',
		before: '2.18',
		says:
			'The flush after each section is a task even when nothing is notified, so under ' +
			'`force_handlers` a failed host never counts against `max_fail_percentage`.',
	},
	handlersOutOfStep: {
		area: 'handlers',
		before: '2.16.7',
		says:
			'While some hosts run the last handler of a flush, the others already take their next ' +
			'task.',
	},
	handlerFailureNotRescued: {
		area: 'handlers',
		before: '2.17',
		says:
			"A handler's failure that a top-level block rescues counts as `failed` in the recap, " +
			'not as `rescued`.',
	},
	handlerFailureSkipsInnerBlocks: {
		area: 'handlers',
		before: '2.15.7',
		says:
			"A handler's failure goes straight to the outermost block, past any inner `rescue` or " +
			'`always`.',
	},
	topicsWithRole: {
		area: 'handlers',
		from: '2.17',
		says: "A `listen` topic can be notified with its role's name in front.",
	},
	flushResumes: {
		area: 'handlers',
		from: '2.17',
		says:
			"After a handler fails, the host's next flush passes over the handlers that stand " +
			'before it.',
	},
	includeRoleUncounted: {
		area: 'roles and includes',
		before: '2.17',
		says: '`include_role` does not count as `ok` in the recap.',
	},
	retriesWithoutUntil: {
		area: 'tasks',
		from: '2.16',
		says: '`retries` without `until` repeats a task that fails.',
	},
	namesRenderedOnce: {
		area: 'tasks',
		from: '2.16.9',
		says: 'A templated task name keeps what it first rendered as, in later batches too.',
	},
	startAtFirstTaskGathers: {
		area: 'tasks',
		from: '2.18',
		says:
			"`--start-at-task` at a play's first task gathers facts, whatever `gather_facts` " + 'says.',
	},
	endRole: {area: 'syntax', from: '2.18', says: 'There is `meta: end_role`.'},
	breakWhen: {area: 'syntax', from: '2.18', says: '`loop_control` takes `break_when`.'},
	oldTemplating: {
		area: 'templating',
		before: '2.19',
		says:
			'A condition need not be a boolean, and may hold `{{ }}` anywhere. ' +
			'Rendered text that looks like a list or a dict becomes one.',
	},
	strictPlayNames: {
		area: 'templating',
		from: '2.19',
		says: "A play's name that cannot be rendered ends the run.",
	},
} as const satisfies Record<string, Difference>;

export type DifferenceName = keyof typeof differences;
