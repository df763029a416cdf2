# The browsers and the Node packages that test and bundle the viewer. The product needs neither.
source "$(dirname "$0")/../common.sh"
apt_install chromium firefox-esr fonts-dejavu-core
command -v npm >/dev/null || apt_install nodejs npm
npm ci --prefix crates/output/viewer --ignore-scripts --no-audit --no-fund --silent
