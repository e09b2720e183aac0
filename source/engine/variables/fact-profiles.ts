import type {FactProfile, Json} from '../inputs.js';

const linux = {
	system: 'Linux',
	architecture: 'x86_64',
	machine: 'x86_64',
	userspace_architecture: 'x86_64',
	userspace_bits: '64',
	service_mgr: 'systemd',
	is_chroot: false,
	fips: false,
};

const debianLike = {
	...linux,
	os_family: 'Debian',
	distribution_file_variety: 'Debian',
	pkg_mgr: 'apt',
};
const redHatLike = {
	...linux,
	os_family: 'RedHat',
	distribution_file_variety: 'RedHat',
	pkg_mgr: 'dnf',
};

const distribution = (name: string, version: string, release: string) => ({
	distribution: name,
	distribution_version: version,
	distribution_major_version: version.split('.', 1)[0]!,
	distribution_release: release,
});

/** What gathering facts finds. Anything else about a host is unknown. */
export const profiles: Record<FactProfile, Readonly<Record<string, Json>>> = {
	ubuntu: {...debianLike, ...distribution('Ubuntu', '24.04', 'noble')},
	'ubuntu-22.04': {...debianLike, ...distribution('Ubuntu', '22.04', 'jammy')},
	'ubuntu-20.04': {...debianLike, ...distribution('Ubuntu', '20.04', 'focal')},
	'ubuntu-18.04': {...debianLike, ...distribution('Ubuntu', '18.04', 'bionic')},
	debian: {...debianLike, ...distribution('Debian', '12.11', 'bookworm')},
	'debian-11': {...debianLike, ...distribution('Debian', '11.11', 'bullseye')},
	redhat: {...redHatLike, ...distribution('RedHat', '9.6', 'Plow')},
	'redhat-8': {...redHatLike, ...distribution('RedHat', '8.10', 'Ootpa')},
	'rocky-9': {...redHatLike, ...distribution('Rocky', '9.6', 'Blue Onyx')},
	'centos-7': {...redHatLike, ...distribution('CentOS', '7.9', 'Core'), pkg_mgr: 'yum'},
	'amazon-2023': {
		...redHatLike,
		...distribution('Amazon', '2023', 'NA'),
		distribution_file_variety: 'Amazon',
	},
	windows: {
		system: 'Win32NT',
		architecture: '64-bit',
		architecture2: 'x86_64',
		os_family: 'Windows',
		os_name: 'Microsoft Windows Server 2022 Standard',
		os_product_type: 'server',
		os_installation_type: 'Server',
		distribution: 'Microsoft Windows Server 2022 Standard',
		distribution_version: '10.0.20348.0',
		distribution_major_version: '10',
		kernel: '10.0.20348.0',
		powershell_version: 5,
	},
};

const weekdays = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const dayMilliseconds = 86_400_000;

/** `ansible_date_time` on a host that keeps UTC. */
export function dateTimeFacts(epoch: number): Json {
	const moment = new Date(epoch * 1000);
	const iso = moment.toISOString().slice(0, 19);
	const [year = '', month = '', day = '', hour = '', minute = '', second = ''] = iso.split(/[-T:]/);
	const basic = iso.replaceAll(/[-:]/g, '');
	const dayOfYear = Math.floor((moment.getTime() - Date.UTC(Number(year), 0, 1)) / dayMilliseconds);
	const daysSinceMonday = (moment.getUTCDay() + 6) % 7;
	return {
		year,
		month,
		day,
		hour,
		minute,
		second,
		weekday: weekdays[moment.getUTCDay()]!,
		weekday_number: String(moment.getUTCDay()),
		weeknumber: String(Math.floor((dayOfYear + 7 - daysSinceMonday) / 7)).padStart(2, '0'),
		epoch: String(epoch),
		epoch_int: String(epoch),
		date: iso.slice(0, 10),
		time: iso.slice(11),
		iso8601: `${iso}Z`,
		iso8601_micro: `${iso}.000000Z`,
		iso8601_basic: `${basic}000000`,
		iso8601_basic_short: basic,
		tz: 'UTC',
		tz_dst: 'UTC',
		tz_offset: '+0000',
	};
}
