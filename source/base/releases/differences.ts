/** Something that only some releases of ansible-core do. */
export type Difference = {
	readonly area:
		'stop rules' | 'handlers' | 'roles and includes' | 'tasks' | 'syntax' | 'templating';
	/** The first release that does it. Without this, all the early ones do. */
	readonly from?: string;
	/** The first release that no longer does it. Without this, the latest still does. */
	readonly before?: string;
	/** The release of an earlier series from which that series no longer does it either. */
	readonly backport?: string;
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
		before: '2.17.6',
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
		before: '2.19',
		says:
			"A handler's failure that a top-level block rescues counts as `failed` in the recap, " +
			'not as `rescued`.',
	},
	topicsWithRole: {
		area: 'handlers',
		from: '2.17',
		says: "A `listen` topic can be notified with its role's name in front.",
	},
	flushResumes: {
		area: 'handlers',
		from: '2.16.7',
		says:
			"After a handler fails, the host's next flush passes over the handlers that stand " +
			'before it.',
	},
	markersIgnoreTags: {
		area: 'handlers',
		before: '2.20',
		says: '`--skip-tags always` does not drop the flush after each section.',
	},
	listenersOfOneName: {
		area: 'handlers',
		before: '2.15.4',
		says: 'Listeners that share a name all run.',
	},
	handlerNotifiesFirstOnly: {
		area: 'handlers',
		from: '2.15',
		before: '2.16.3',
		says: 'A handler that notifies a topic reaches only its first listener.',
	},
	runOnceHandlerStaysDue: {
		area: 'handlers',
		before: '2.15.6',
		says:
			'After a `run_once` handler has run, it is still due on the other hosts that notified ' +
			'it.',
	},
	handlerFailureSkipsInnerBlocks: {
		area: 'handlers',
		before: '2.16.1',
		backport: '2.15.7',
		says:
			"A handler's failure goes straight to the outermost block, past any inner `rescue` or " +
			'`always`. A flush that comes before it is rescued ends the play for the host.',
	},
	includeRoleUncounted: {
		area: 'roles and includes',
		before: '2.17',
		says: '`include_role` is not in the recap, and shows as `ok` even if the role is missing.',
	},
	firstUseDecidesDuplicates: {
		area: 'roles and includes',
		from: '2.15',
		before: '2.16.6',
		backport: '2.15.11',
		says: "`allow_duplicates` of a role's first use holds for all its uses.",
	},
	latestUseDecidesDuplicates: {
		area: 'roles and includes',
		before: '2.15',
		says: '`allow_duplicates` of the use that was loaded last holds for all uses of a role.',
	},
	exportsEntryVars: {
		area: 'roles and includes',
		before: '2.15',
		says:
			'The `vars` that a role is called with are seen by the whole play, and lose to the ' +
			"role's own.",
	},
	exportsAfterRole: {
		area: 'roles and includes',
		from: '2.15',
		before: '2.15.6',
		says:
			'A host sees the variables of an imported or a public role only once it has run the ' +
			'role.',
	},
	skippedRoleCounts: {
		area: 'roles and includes',
		from: '2.15',
		before: '2.15.5',
		says: 'A role whose tasks were all skipped counts as run, so it is not run again.',
	},
	weakRoleParameters: {
		area: 'roles and includes',
		from: '2.15',
		before: '2.15.7',
		says: "A role's parameters lose to `set_fact`, `register` and `include_vars`.",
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
	emptyDelegateIsNone: {
		area: 'tasks',
		before: '2.16.3',
		backport: '2.15.9',
		says: 'A `delegate_to` that renders empty means no delegate, and is no error.',
	},
	skipsBeforeDelegating: {
		area: 'tasks',
		before: '2.19',
		says: 'A `delegate_to` that is undefined does not fail a task that `when` skips.',
	},
	brokenFailedWhenInLoop: {
		area: 'tasks',
		before: '2.19',
		says: 'A `failed_when` that cannot be evaluated for an item of a loop crashes Ansible.',
	},
	endRole: {area: 'syntax', from: '2.18', says: 'There is `meta: end_role`.'},
	breakWhen: {area: 'syntax', from: '2.18', says: '`loop_control` takes `break_when`.'},
	playArgumentCheck: {
		area: 'syntax',
		from: '2.20',
		says:
			'A play takes `validate_argspec`. Where tags drop its fact gathering, an empty check ' +
			'runs instead.',
	},
	publicImports: {
		area: 'syntax',
		from: '2.17',
		says: '`import_role` takes `public`.',
	},
	listVars: {
		area: 'syntax',
		before: '2.18',
		says: '`vars` may be a list of mappings.',
	},
	includeKeyword: {
		area: 'syntax',
		before: '2.16',
		says:
			'`include` brings in tasks: as an import, unless it loops, has a template in its name ' +
			'or is itself included.',
	},
	includesPlaybooks: {
		area: 'syntax',
		before: '2.12',
		says: '`include` also brings in playbooks, and takes `static`.',
	},
	sudo: {
		area: 'syntax',
		before: '2.9',
		says: '`sudo` and `su` stand for `become`, `sudo_user` for `become_user`, and so on.',
	},
	looseIncludes: {
		area: 'syntax',
		before: '2.8',
		says: 'A dynamic include takes the keywords of a task, such as `become`, and passes none on.',
	},
	bareLoopVariables: {
		area: 'syntax',
		before: '2.2',
		says: '`with_items` and `with_dict` take the name of a variable without `{{ }}`.',
	},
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
	marksErrorsInNames: {
		area: 'templating',
		from: '2.19',
		says:
			"A task's name that cannot be rendered shows the error in its place, and not the " +
			'template.',
	},
	undefinedFailsCalls: {
		area: 'templating',
		before: '2.19',
		says:
			'A filter, test or method fails at once on an undefined value, so ' +
			'`missing | bool | default(false)` is an error.',
	},
	textResults: {
		area: 'templating',
		before: '2.19',
		says:
			"Unless `jinja2_native` is set, a template gives text: `{{ 1 + 1 }}` is `'2'`, and " +
			'none is empty. A template that is only a variable keeps its number. ' +
			'`set_fact` makes booleans of `yes`, `no`, `true` and `false`.',
	},
	itemsOfDict: {
		area: 'templating',
		before: '2.19',
		says: '`with_items` over a dict loops over its keys, and not once over the whole dict.',
	},
	testsAsFilters: {
		area: 'templating',
		before: '2.9',
		says: 'A test can be written as a filter, as in `result | changed`.',
	},
} as const satisfies Record<string, Difference>;

export type DifferenceName = keyof typeof differences;
