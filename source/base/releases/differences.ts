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
