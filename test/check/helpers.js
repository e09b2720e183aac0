import {capture} from '../../source/commands/capture.js';
import {filesOf, task} from '../helpers/fixtures.js';

/** Unlike those of the other fixtures, these need no delegate, so that one hazard can be looked at alone. */
export const drain = task('Drain from the load balancer');
export const giveBack = task('Return to service');

export const command = async (name, plays, flags = [], files = {}) =>
	capture([name, 'site.yml', '-i', 'hosts.ini', ...flags], {
		folder: '/project',
		files: filesOf(plays, files),
	});

async function asJson(name, plays, flags = [], files = {}) {
	const {stdout} = await command(name, plays, ['--json', ...flags], files);
	return JSON.parse(stdout);
}

export const checked = async (...input) => asJson('check', ...input);
export const ran = async (...input) => asJson('run', ...input);

export async function kindsIn(...input) {
	const {findings} = await checked(...input);
	return [...new Set(findings.map(({kind}) => kind))];
}

export async function titlesIn(...input) {
	const {findings} = await checked(...input);
	return findings.map(({kind, title}) => `${kind}: ${title}`);
}

export const hostsWhere = ({hosts}, test) => Object.keys(hosts).filter(name => test(hosts[name]));
export const strandedIn = run => hostsWhere(run, ({state}) => state === 'stranded');
