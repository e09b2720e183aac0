import type {Play} from '../../project/playbook.js';
import type {Host, Inventory} from '../../project/project.js';
import type {Slot} from '../play/slot.js';
import type {Program} from './program.js';
import type {Sense} from '../steps.js';
import {VariableColumns} from '../variables/columns.js';
import {Hostvars} from '../variables/hostvars.js';

/** What outlasts a batch. */
export class World {
	inventory: Inventory;
	setVariables = new VariableColumns();
	includedVariables = new VariableColumns();
	facts = new VariableColumns();
	/** Hosts that Ansible has given up on. One can be in both. */
	failed = new Set<Host>();
	unreachable = new Set<Host>();
	onceUnreachable = new Set<Host>();
	/** Hosts that would not answer, whether or not a task has noticed. */
	down = new Set<Host>();
	/** Templated task names, which keep what they first rendered as. */
	taskNames = new Map<Slot, string>();
	clock = 0;
	/** Since the last step. */
	sensed: readonly Sense[] = [];
	/** Set for a run in which each host is to fare as if no other had failed. */
	isolation: Set<Host> | undefined;
	#ownsInventory = false;
	#hostvars: {folder: string; value: Hostvars} | undefined;

	constructor(readonly program: Program) {
		this.inventory = program.project.inventory;
	}

	hostvars(play: Play): Hostvars {
		if (this.#hostvars?.folder !== play.folder) {
			this.#hostvars = {
				folder: play.folder,
				value: new Hostvars(this, this.program.contextOf(play).hostSource),
			};
		}

		return this.#hostvars.value;
	}

	sense<Reading>(sense: Sense, reading: Reading): Reading {
		if (!this.sensed.includes(sense)) {
			this.sensed = [...this.sensed, sense];
		}

		return reading;
	}

	/** Whether the stop rules are held off. If so, notes that these hosts would have set one off. */
	isolate(culprits: Iterable<Host>): boolean {
		for (const host of this.isolation ? culprits : []) {
			this.isolation!.add(host);
		}

		return this.isolation !== undefined;
	}

	/** To be called whenever a host's variables change. */
	touch(): void {
		this.#hostvars = undefined;
	}

	editInventory(): Inventory {
		if (!this.#ownsInventory) {
			this.inventory = this.inventory.clone();
			this.#ownsInventory = true;
		}

		return this.inventory;
	}

	fork(): World {
		this.#ownsInventory = false;
		return Object.assign(new World(this.program), {
			inventory: this.inventory,
			setVariables: this.setVariables.fork(),
			includedVariables: this.includedVariables.fork(),
			facts: this.facts.fork(),
			failed: new Set(this.failed),
			unreachable: new Set(this.unreachable),
			onceUnreachable: new Set(this.onceUnreachable),
			down: new Set(this.down),
			taskNames: new Map(this.taskNames),
			clock: this.clock,
		});
	}
}
