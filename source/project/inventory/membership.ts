import {LimitError, limits} from '../../base/limits.js';

/** The groups that name a host, as a chain. Hosts with the same ones share one, and with it whatever is worked out from them. */
export class Membership {
	/** Whether any of them is a group of the user's. */
	readonly isGrouped: boolean;
	private readonly length: number;
	private extensions?: Map<string, Membership>;

	constructor(
		private readonly group?: string,
		private readonly rest?: Membership,
	) {
		this.isGrouped =
			rest !== undefined && (rest.isGrouped || (group !== 'all' && group !== 'ungrouped'));
		this.length = rest ? rest.length + 1 : 0;
		if (this.length > limits.groupsOfHost) {
			throw new LimitError(`A host is in more than the limit of ${limits.groupsOfHost} groups.`);
		}
	}

	get groups(): string[] {
		const groups = this.rest?.groups ?? [];
		if (this.group !== undefined) {
			groups.push(this.group);
		}

		return groups;
	}

	/** Itself, where the group is already among them. */
	with(group: string): Membership {
		this.extensions ??= new Map();
		let extension = this.extensions.get(group);
		if (!extension) {
			extension = this.groups.includes(group) ? this : new Membership(group, this);
			this.extensions.set(group, extension);
		}

		return extension;
	}
}
