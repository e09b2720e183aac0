import {machine} from '../helpers/machine.js';
import {loadProject} from '../../source/project/load-project.js';
import {everyTask} from '../../source/project/playbook/load-blocks.js';
import {toJson} from '../../source/template/convert.js';

export const play = (tasks, head = '') =>
	`- hosts: all\n${head}\n  tasks:\n${tasks.replaceAll(/^/gm, '    ')}\n`;

/** A project made only of those files. */
export const load = (files, sources = {}) =>
	loadProject({
		machine,
		folder: '/no/such/project',
		playbooks: ['site.yml'],
		inventories: ['hosts.ini'],
		extraVars: [],
		files: {'site.yml': play('- debug:'), 'hosts.ini': 'h1\n', ...files},
		...sources,
	});

export const tasksOf = project => everyTask(project.plays[0].tasks);
export const firstTask = (tasks, files) => tasksOf(load({'site.yml': play(tasks), ...files}))[0];
export const names = items => items.map(item => item.name);

export function variablesOf({inventory, plays: [{folder}]}, name) {
	const host = inventory.host(name);
	return {
		...toJson(inventory.groupVariables(host, folder)),
		...toJson(inventory.hostVariables(host, folder)),
	};
}

/** The error that `work` throws, with its place as FILE:LINE:COLUMN. */
export function faultOf(work) {
	try {
		work();
	} catch ({message, hint, exitCode, at}) {
		return {
			message,
			hint,
			exitCode,
			at: at && `${at.file.name}:${at.line}:${at.column}`,
		};
	}
}
