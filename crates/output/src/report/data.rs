//! Declares the types of the JSON parts, from which the page's own are derived.

/// Gives structs and enums what it takes to go to the page.
macro_rules! page_data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}
pub(super) use page_data;

/// Changes with any part.
pub(super) const FORMAT_VERSION: u32 = 2;
pub(super) const NAME_WIDTH: usize = 70;
